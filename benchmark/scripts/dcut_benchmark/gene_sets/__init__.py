"""The test of gene sets beside camera and the tests that take genes as independent."""
