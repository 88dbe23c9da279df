"""The benchmark's data sets, made from the files that their authors published."""
