"""The `encoder` feature set, which adds a pretrained model's outputs."""
