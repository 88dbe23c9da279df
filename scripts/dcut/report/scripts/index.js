watchPlots(await unpack("hovers"));
