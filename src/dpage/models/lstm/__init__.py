"""The paper's LSTM encoder-decoder, and the baselines that share it."""
