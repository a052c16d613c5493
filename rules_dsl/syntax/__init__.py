"""From text to tree: `layout` finds lines, `tokens` words, the Lark grammar their structure."""
