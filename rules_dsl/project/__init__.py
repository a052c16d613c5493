"""The files of a project: finding and reading rule files, and writing what is built from them."""
