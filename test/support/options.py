"""Groups of downshift's flags that many tests use."""

NO_CROP = ("--crop", "0:0:0:0")
FAST = ("--encoder-preset", "ultrafast")

# With these, decoding the output gives exactly the pictures that reached the encoder.
LOSSLESS = ("-q", "0", *FAST)

ENCODERS = {8: "x264", 10: "x264_10bit"}
