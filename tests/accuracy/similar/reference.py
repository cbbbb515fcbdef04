"""Writes reference.json: the vectors of a few texts, from an implementation that shares no code with ours.

    pip install onnxruntime tokenizers==0.22.2 numpy huggingface_hub
    python reference.py

It runs the ONNX export of all-MiniLM-L6-v2 as the model's own files ask: 256 tokens, mean pooling, length 1.
"""

import json
from pathlib import Path

import numpy
import onnxruntime
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

EXPORT = "Xenova/all-MiniLM-L6-v2"
TEXTS = [
    "sum of the prices in a cart",
    "function isBlank(text: string) {\r\n\treturn text.trim().length === 0;\r\n}",
    "Größe, café, 你好, привет, 🙂 and a [SEP] in the text",
    "",
    " ".join(f"step {number} adds the total" for number in range(70)),
]

tokenizer = Tokenizer.from_file(hf_hub_download(EXPORT, "tokenizer.json"))
tokenizer.no_padding()
tokenizer.enable_truncation(256)
session = onnxruntime.InferenceSession(hf_hub_download(EXPORT, "onnx/model.onnx"))


def embed(text):
    encoding = tokenizer.encode(text)
    ids = numpy.array([encoding.ids])
    inputs = {"input_ids": ids, "attention_mask": numpy.ones_like(ids), "token_type_ids": numpy.zeros_like(ids)}
    mean = session.run(None, inputs)[0][0].mean(axis=0)
    vector = [round(float(value), 6) for value in mean / numpy.linalg.norm(mean)]
    return {"text": text, "is_cut": bool(encoding.overflowing), "vector": vector}


rows = ",\n".join(json.dumps(embed(text), ensure_ascii=False, separators=(",", ":")) for text in TEXTS)
Path(__file__).with_name("reference.json").write_text(f"[\n{rows}\n]\n", encoding="utf-8")
