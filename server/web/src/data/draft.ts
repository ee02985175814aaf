// What the chairman has typed and not sent. It outlasts a change of view and a reload, and every tab shows the same.
import { type Signal, signal } from '@preact/signals'
import type { RunRow } from '../../../src/domain/company/rows.ts'
import { route } from '../router.ts'
import { onForget, storageKey } from './storage.ts'

const PREFIX = storageKey('draft.')
/** A card may be decided on another device, and then nothing here clears its draft. */
const KEPT_MS = 30 * 86_400_000

const drafts = new Map<string, { typed: Signal<unknown>; empty: unknown }>()

function read(key: string): unknown {
  try {
    const { at, value } = JSON.parse(localStorage.getItem(key) ?? '')
    if (Date.now() - at < KEPT_MS) return value
  } catch {
    // There is none, or it is not a draft.
  }
  localStorage.removeItem(key)
  return undefined
}

function write(key: string, value: unknown, empty: unknown): void {
  const isEmpty = JSON.stringify(value) === JSON.stringify(empty)
  try {
    if (isEmpty) localStorage.removeItem(key)
    else localStorage.setItem(key, JSON.stringify({ at: Date.now(), value }))
  } catch {
    // The storage is full. The draft lasts as long as the page, and an older one must not come back.
    localStorage.removeItem(key)
  }
}

/**
 * The one signal of this name, such as `note.12`. It holds any JSON value, and `empty` must be the same in every call.
 * Set it back to `empty` once the server has taken the text, and not before.
 */
export function draftOf<Value>(name: string, empty: Value): Signal<Value> {
  const key = PREFIX + name
  const known = drafts.get(key)
  if (known) return known.typed as Signal<Value>
  const typed = signal((read(key) ?? empty) as Value)
  drafts.set(key, { typed, empty })
  typed.subscribe((value) => {
    if (JSON.stringify(value) !== JSON.stringify(read(key) ?? empty)) write(key, value, empty)
  })
  return typed
}

/** In place of `useState`, for whatever is typed. */
export function useDraft<Value>(name: string, empty: Value): [Value, (value: Value) => void] {
  const typed = draftOf(name, empty)
  return [typed.value, (value) => (typed.value = value)]
}

const storedKeys = (): string[] => Object.keys(localStorage).filter((key) => key.startsWith(PREFIX))

// Reading removes those that are too old.
storedKeys().forEach(read)

addEventListener('storage', ({ key }) => {
  const changed = drafts.get(key ?? '')
  if (key && changed) changed.typed.value = read(key) ?? changed.empty
})

onForget(() => {
  for (const { typed, empty } of drafts.values()) typed.value = empty
  for (const key of storedKeys()) localStorage.removeItem(key)
})

/** The order that is being written. Other parts of the page add to it, or make it a reply. */
const draft = draftOf('order', '')
export const replyingTo = draftOf<RunRow | null>('order.replies-to', null)
export const ordersGiven = signal(0)

export const focusOrderBox = (): void => document.getElementById('order')?.focus()

export function writeOrder(text: string): void {
  draft.value = draft.value ? `${draft.value}\n${text}` : text
  focusOrderBox()
}

export function startReply(run: RunRow): void {
  // A run's own page has a box that replies to nothing else.
  if (route.value.name !== 'run') replyingTo.value = run
  focusOrderBox()
}
