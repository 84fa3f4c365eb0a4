"""The pages on which admins curate the hierarchy."""
