import { signal } from '@preact/signals'
import type { VNode } from 'preact'
import { TryIt } from '../../change/TryIt.tsx'
import { storageKey } from '../../data/storage.ts'
import { hasMoved } from '../../router.ts'
import { Icon } from '../../ui/Icon.tsx'
import { Choice } from '../parts/choice.tsx'
import type { DiffChoice } from './choices.ts'
import type { Subject } from './subject.ts'
import { t } from './words.ts'

const LAYOUT = storageKey('diff-layout')

export const wantsSplit = signal(localStorage.getItem(LAYOUT) !== 'unified')

function chooseLayout(split: boolean): void {
  wantsSplit.value = split
  localStorage.setItem(LAYOUT, split ? 'split' : 'unified')
}

interface Props {
  subject: Subject
  choices: DiffChoice[]
  choice: DiffChoice
  onChoose: (name: string) => void
  wide: boolean
}

export function Toolbar({ subject, choices, choice, onChoose, wide }: Props): VNode {
  const above = subject.about === 'change' ? '#/changes' : `#/run/${subject.run}`
  return (
    <header class="review-bar">
      <a class="button quiet review-back" href={above} aria-label={t().close} onClick={goBack}>
        <Icon name="next" />
      </a>
      <h1 class="clipped">{subject.title}</h1>
      {subject.about === 'change' && subject.canStart && <TryIt change={subject.change} />}
      <div class="review-tools">
        {choices.length > 1 && (
          <select
            class="field"
            aria-label={t().which}
            value={choice.name}
            onChange={(event) => onChoose(event.currentTarget.value)}
          >
            {choices.map(({ name, label }) => (
              <option key={name} value={name}>
                {label}
              </option>
            ))}
          </select>
        )}
        {wide && (
          <Choice
            label={t().layout}
            options={[
              [true, t().split],
              [false, t().unified],
            ]}
            value={wantsSplit.value}
            onChange={chooseLayout}
          />
        )}
      </div>
    </header>
  )
}

/** To where the reader came from, if that was in this page. */
function goBack(event: Event): void {
  if (!hasMoved.value) return
  event.preventDefault()
  history.back()
}
