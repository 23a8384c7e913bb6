"""Trains the language identifier: python -m sewir.training.language_id RECIPE CORPORA"""
