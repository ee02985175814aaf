import type { VNode } from 'preact'
import { useEffect, useState } from 'preact/hooks'
import { orderProject, projectsMark, readProjectNames } from '../data/projects.ts'
import { useReading } from '../data/reading.ts'
import { dictionary } from '../i18n.ts'

const t = dictionary({
  en: { label: 'Project', any: 'The CEO picks the project', add: 'Add a repository' },
  ko: { label: '프로젝트', any: '프로젝트는 CEO가 선택', add: '저장소 추가' },
})

export function ProjectChoice(): VNode | null {
  // A command can add a project, and nothing tells the page.
  const [looks, setLooks] = useState(0)
  useEffect(() => {
    const look = (): void => setLooks((count) => count + 1)
    addEventListener('focus', look)
    return () => removeEventListener('focus', look)
  }, [])
  const { value: projects } = useReading(readProjectNames, [projectsMark.value, looks])
  const chosen = orderProject.value
  // One that is gone stays chosen, so that the order is refused and does not go elsewhere.
  const names = [...new Set([...(projects ?? []), chosen])].filter(Boolean)
  if (names.length === 0)
    return projects ? (
      <a class="order-project" href="#/projects">
        {t().add}
      </a>
    ) : null
  return (
    <select
      class="order-project"
      aria-label={t().label}
      value={chosen}
      onFocus={() => setLooks(looks + 1)}
      onChange={(event) => (orderProject.value = event.currentTarget.value)}
    >
      <option value="">{t().any}</option>
      {names.map((name) => (
        <option key={name} value={name}>
          {name}
        </option>
      ))}
    </select>
  )
}
