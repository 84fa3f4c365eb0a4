"""Model versions, training, promotion and suggestions."""
