"""From a file's rows to records of decisions. Start at `files.examine`. Nothing here touches the database."""
