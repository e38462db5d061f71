"""The language server: the only package that knows LSP types, URIs and position encodings."""
