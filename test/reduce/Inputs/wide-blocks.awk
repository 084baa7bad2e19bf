# Fails unless some basic block stores vectors of floats, and each such block
# loads at most three floats for each that it stores.

/ = load float,/ { loaded += 1 }
/ = load <4 x float>/ { loaded += 4 }
/ store <4 x float>/ { stored += 4 }

/^  (br|ret) / {
  if (stored) {
    print "loaded", loaded, "stored", stored
    ++blocks
    too_many += loaded > 3 * stored
  }
  loaded = stored = 0
}

END { exit !blocks || too_many }
