//! Finds functions that are alike in meaning, by their embeddings.
