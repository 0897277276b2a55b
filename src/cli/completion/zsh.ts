import { quoteCommand } from "../../formats/text.ts";
import type { Flag, Outline, Subcommand } from "./outline.ts";

export function zshScript({ flags, commands }: Outline): string {
  const described = commands.map(({ name, summary }) => `    ${quoteCommand([`${name}:${summary}`])}`);
  return `#compdef rerack
# zsh completion for rerack. In ~/.zshrc, after compinit: source <(rerack completion zsh)
_rerack() {
  local curcontext=$curcontext state state_descr line
  local -A opt_args
  local -a subcommands=(
${described.join("\n")}
  )
  _arguments -C ${quoteCommand([...flags.flatMap(specsOf), "(-): :->command", "(-)*:: :->operands"])} && return
  case $state:$line[1] in
    command:*) _describe command subcommands ;;
${commands.map(caseOf).join("\n")}
  esac
}
if [[ $funcstack[1] == _rerack ]]; then _rerack "$@"; else compdef _rerack rerack; fi
`;
}

function caseOf({ name, flags, choices }: Subcommand): string {
  const first = choices.length > 0 ? [`1:value:(${choices.join(" ")})`] : [];
  return `    operands:${name}) _arguments ${quoteCommand([...flags.flatMap(specsOf), ...first, "*:file:_files"])} ;;`;
}

function specsOf({ names, summary, takesValue, choices }: Flag): string[] {
  const value = takesValue ? `:value:${choices.length > 0 ? `(${choices.join(" ")})` : "_files"}` : "";
  return names.map((name) => `*${name}[${summary.replace(/[\\[\]:]/g, "\\$&")}]${value}`);
}
