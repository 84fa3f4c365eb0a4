"""From a file's rows to records of decisions. Nothing here touches the database."""
