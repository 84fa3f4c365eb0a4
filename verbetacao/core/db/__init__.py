"""The PostgreSQL features that Django's ORM lacks."""
