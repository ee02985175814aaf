// A floor under the CEO's reading of an order: some words plainly ask for files to change.

const VERBS =
  'add|append|build|change|convert|create|delete|edit|export|fix|implement|insert|make|move|refactor|remove|rename|replace|rewrite|set|update|write'

const REQUESTS = [
  new RegExp(
    `(^|[,:;] )((please|now|also|then|and|(can|could|would) you) )*(${VERBS}) (?!me |us |sure )`,
    'i',
  ),
  /(만들어|바꿔|고쳐|지워|옮겨|넣어|(추가|수정|변경|삭제|제거|구현|작성|생성|교체|리팩[터토]링)\s*해|export\s*해)\s*(줘|주세요|주십시오|줄래|주라|라|[.!]?$)/,
]

/** A file's name, a function's, or the word itself. Node.js and its like are products. */
const CODE =
  /\b(?!(node|next|nuxt|vue|react|express|three|d3)\.js\b)\w{1,100}\.([cm]?[jt]sx?|json|py|rb|go|rs|java|kt|swift|c|h|cpp|cs|php|sh|sql|html|s?css|vue|md|txt|ya?ml|toml)\b|\w\(\)|\bfiles?\b|파일/i

/** It binds later work, and asks for none now. */
const RULE = /\b(from now on|always|never)\b|앞으로|이제부터|항상|절대/i

export function asksForChange(text: string): boolean {
  const sentences = text.split(/(?<=[.!?])\s+|\n/).map((sentence) => sentence.replace(/^[\s*-]+/, '').trim())
  return (
    CODE.test(text) &&
    sentences.some((sentence) => !RULE.test(sentence) && REQUESTS.some((rule) => rule.test(sentence)))
  )
}
