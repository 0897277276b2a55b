const SECRET_WORD =
  /(^|_)(pass|passwd|pwd|pw|psk|secret|secrets|token|apikey|credentials?|webhook)(_|$)|password|passphrase|(^|_)(mka_cak|rootpw|bindpw)$/;
const SECRET_KEY = /(^|_)(api|access|private|secret|activation|license|encryption|pre_?shared|account)_?key(_|$)/;
// These name where a secret is, or something about it.
const NOT_THE_VALUE =
  /_(file|path|dir|name|length|regex|rules|enabled|required|type|ttl|timeout|authentication|flags)$/;

/** Whether a variable's name says that its value is a secret. */
export function isSecretName(name: string): boolean {
  if (name === "PWD") return false;
  const words = name
    .replace(/([a-z0-9])([A-Z])/g, "$1_$2")
    .replace(/[-.]/g, "_")
    .toLowerCase();
  return (SECRET_WORD.test(words) || SECRET_KEY.test(words)) && !NOT_THE_VALUE.test(words);
}
