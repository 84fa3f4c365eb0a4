"""From a file as people save it to records. Nothing here touches the database."""
