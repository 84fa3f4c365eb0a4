"""The jobs that fine-tune an encoder and add it to the model in service."""
