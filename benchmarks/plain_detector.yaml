# The recipe of plain_detector.py.

# As published: the length of a sentence, and three set-ups.
tokens: 34
setups:
  - {batch: 128, rate: 0.001, dropout: 0.2, epochs: 15, optimizer: Adam, dimensions: 64}
  - {batch: 64, rate: 0.0001, dropout: 0.4, epochs: 25, optimizer: Nadam, dimensions: 128}
  - {batch: 64, rate: 0.0005, dropout: 0.5, epochs: 10, optimizer: SGD, dimensions: 200}

# What they leave open. None of it was tuned.
seed: 0
units: 64  # in each direction
word2vec: {window: 5, least_count: 2, epochs: 5}
news_words: 1000000  # at most, in whole lines from the start of the files below
languages:
  am: {folder: amharic, news: [raw/masakhane-news.txt.xz, raw/enh.txt.xz]}
  en: {folder: english, news: [raw/bbc-news.txt.xz]}
