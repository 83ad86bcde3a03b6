"""Reads a rule said in English, and offers the rules in the language that it might mean.

`tokens` cuts the line into words, and `chart` finds its phrases by the `.grammar` files and the
table's own `lexicon`. `sentences` gives each phrase its place in a rule, `readings` tries the
doubtful points in turn, and `offers` keeps the rules that the table can read.
"""
