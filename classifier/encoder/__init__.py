"""Fine-tuned encoders. Only `recipe` can be imported without torch and transformers."""
