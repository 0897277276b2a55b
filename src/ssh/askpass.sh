#!/bin/sh
# The ssh program runs this to get the password, which so stays off every command line. It leaves a mark, and ends ssh
# where that asks again by another method: even an empty answer would count as a failed login.
case $1 in *passphrase*) exit 1 ;; esac
[ ! -e "$RERACK_SSH_ASKED" ] || exec kill "$PPID"
: >"$RERACK_SSH_ASKED"
printf '%s\n' "$RERACK_SSH_PASSWORD"
