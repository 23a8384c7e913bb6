"""The networks that build on a pretrained encoder, in PyTorch."""
