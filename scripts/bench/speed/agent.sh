# A scripted stand-in for a model that takes no time, for Echelon and for the peer. It needs bash 5.
# $1 is a folder. The first instruction reads the clock, and the reading goes to the file `starts` there.
at=$EPOCHREALTIME
LC_ALL=C
echo "$at" >>"$1/starts"

# Paperclip takes the exit code for the result.
[[ $PAPERCLIP_RUN_ID ]] && exit 0

read -r -N 100000000 request
[[ $request =~ \"kind\":\"([a-z]+)\" ]]
kind=${BASH_REMATCH[1]}
if [[ $kind == work && $request =~ \"task\":\{\"id\":\"([a-z0-9]+)\" ]]; then
  sleep 1
  echo made >"${BASH_REMATCH[1]}.txt"
fi
read -r reply <"$1/reply-$kind"
echo '{"type":"usage","input_tokens":100,"output_tokens":10}'
echo "{\"type\":\"result\",\"output\":$reply}"
