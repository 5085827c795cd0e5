"""Patterns on a pretrained BART or T5: trained by LoRA in torch, and run by CTranslate2."""
