"""Fine-tuned encoders. `recipe`, `reranker` and `weighing` can be imported without torch and transformers."""
