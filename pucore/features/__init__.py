"""The features that `auto` scores a class and a gene by, with a file for each kind of evidence."""
