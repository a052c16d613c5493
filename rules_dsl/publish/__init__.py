"""What is made for people and other programs: sheets, the screen, exports, graphs and JSON."""
