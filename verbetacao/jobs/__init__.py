"""Background work, with a row in the database for each job."""
