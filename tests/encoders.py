"""Encoders with random weights, made on the spot."""

TINY = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 64}


def random_encoder(folder, texts, **sizes):
    """BERT base unless `sizes` say otherwise, with a vocabulary learned from the texts."""
    import tokenizers
    import torch
    import transformers

    pieces = tokenizers.BertWordPieceTokenizer(lowercase=False)
    pieces.train_from_iterator(texts, vocab_size=29_794, show_progress=False)
    vocabulary = {piece: number for number, piece in enumerate(sorted(pieces.get_vocab()))}
    transformers.BertTokenizer(vocab=vocabulary, do_lower_case=False).save_pretrained(folder)
    torch.manual_seed(0)
    config = transformers.BertConfig(vocab_size=len(vocabulary), pad_token_id=vocabulary["[PAD]"], **sizes)
    transformers.BertModel(config).save_pretrained(folder)
    return str(folder)
