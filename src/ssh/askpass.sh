#!/bin/sh
# The ssh program runs this to get the password, which so stays off every command line.
case $1 in
*passphrase*) exit 1 ;;
*) printf '%s\n' "$RERACK_SSH_PASSWORD" ;;
esac
