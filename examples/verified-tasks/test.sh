#!/bin/sh
[ "$(sh src/greet.sh Ada)" = "Hello, Ada" ] && echo "The greeting is right."
