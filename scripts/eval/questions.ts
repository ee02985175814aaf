import type { Order } from './order.ts'

export const QUESTIONS: Order[] = [
  {
    id: 'ask-status',
    kind: 'question',
    text: 'Which HTTP status code means "Not Found"?',
    check: /\b404\b/,
    reference: 'It is 404.',
  },
  {
    id: 'ask-port-ko',
    kind: 'question',
    text: 'HTTPS의 기본 포트 번호는 몇 번이야?',
    check: /\b443\b/,
    reference: '443번입니다.',
  },
  {
    id: 'ask-git',
    kind: 'question',
    text: 'Which git command shows who last changed each line of a file?',
    check: /\b(blame|annotate)\b/i,
    reference: 'git blame',
  },
]
