"""The game of Crescent: dealing, rules, solver and hint."""
