#!/bin/sh
# Draws sheet.png, the first page of the D6 cheat sheet. Needs `make` first, and poppler's pdftoppm.
set -eu
cd "$(dirname "$0")/../.."
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
.venv/bin/rules print d6_vehicles --out "$folder/sheet.pdf"
pdftoppm -png -r 90 -singlefile "$folder/sheet.pdf" docs/images/sheet
