# Runs a command on a host so that it outlives the connection, and can be found again. It is read from stdin, and the
# command comes in RERACK_JOB: on a command line of ours, the command's own `pkill -f` would find it.
# The command's output goes to stdout. Lines on stderr that start with "rerack-job" say what became of it.

# The files are made first and overwritten in place, so a disk that fills up cannot lose the exit code.
SUPERVISOR='dir=$RERACK_JOB_DIR job=$RERACK_JOB
unset RERACK_JOB RERACK_JOB_DIR RERACK_SUPERVISOR
echo $$ 1<>"$dir/group"
{ (eval "$job") 2>&1; echo $? 1<>"$dir/exit"; } | { until cat; do :; done >>"$dir/output"; echo 1 1<>"$dir/drained"; }'

say() { echo "rerack-job $*" >&2; }

prepare() (
  cd "$dir" && : >output || exit
  for file in group exit drained; do echo "          " >$file || exit; done
  echo "$boot" >boot
)

start() {
  for dir in "/var/tmp/$name" "/dev/shm/$name"; do
    # A wiped system's filesystems are frozen, and a write to them never returns.
    [ -e /dev/shm/rerack-wiped ] && [ "$dir" != "/dev/shm/$name" ] && continue
    # Only one can make the folder: a connection that seemed lost may be here too.
    if ! mkdir -m 700 "$dir" 2>/dev/null; then
      [ -d "$dir" ] && sleep 1 && return
    elif prepare 2>/dev/null; then
      # The second setsid forks, without the ignored Ctrl-C that `&` would hand down.
      RERACK_JOB_DIR=$dir RERACK_SUPERVISOR=$SUPERVISOR setsid setsid sh -c 'eval "$RERACK_SUPERVISOR"' \
        </dev/null >/dev/null 2>>"$dir/output" || echo 126 1<>"$dir/exit"
      return
    else rm -rf "$dir"; fi
  done
  echo "rerack: neither /var/tmp nor /dev/shm can be written to, so the command was not started"
  say exit 126
  exit
}

is_running() {
  read -r started <"$dir/boot"
  read -r group <"$dir/group"
  [ "$started" = "$boot" ] && { [ -z "$group" ] || kill -0 "-$group" 2>/dev/null; }
}

follow() {
  exec 5<"$dir/output"
  [ "$1" = 0 ] || head -c "$1" <&5 >/dev/null
  looks=0 late=0
  while :; do
    is_running && alive=1 || alive=
    read -r code <"$dir/exit"
    read -r drained <"$dir/drained"
    cat <&5 || exit
    # A process that it left behind may hold its output open for good.
    [ -z "$code" ] || late=$((late + 1))
    [ -n "$code" ] && { [ -n "$drained" ] || [ $late -gt 3 ] || [ -z "$alive" ]; } && say exit "$code" && return
    [ -z "$alive" ] && say gone && return
    looks=$((looks + 1))
    if [ $looks -lt 25 ]; then sleep 0.02; else sleep 0.3; fi
  done
}

# In a container nobody may reap the dead.
has_ended() { ! is_running || ! grep -qs ") [^Z] [0-9]* ${group:-[0-9]*} " /proc/[0-9]*/stat; }

end() {
  for signal in TERM KILL; do
    is_running && kill "-$signal" "-$group" 2>/dev/null
    for _ in 1 2 3 4 5 6 7 8 9 10; do has_ended && return; sleep 0.2; done
  done
  return 1
}

# ACTION ID [OFFSET EARLIER_BOOT]
job() {
  name=rerack-$2 dir=
  for place in /var/tmp /dev/shm; do [ -d "$place/$name" ] && dir=$place/$name; done
  read -r boot </proc/sys/kernel/random/boot_id
  case $1 in
    follow)
      say boot "$boot"
      if [ -z "$dir" ] && [ "${4:-$boot}" != "$boot" ]; then say gone && return; fi
      [ -n "$dir" ] || start
      follow "$3"
      ;;
    ask) [ -n "$dir" ] && [ -z "$(tr -d ' \n' <"$dir/exit")" ] && ! has_ended && say running ;;
    end) [ -z "$dir" ] || { end && rm -rf "$dir"; } ;;
    forget) [ -z "$dir" ] || rm -rf "$dir" ;;
  esac
}
