import type { VNode } from 'preact'
import { useDraft } from '../../data/draft.ts'
import { readProjectNames } from '../../data/projects.ts'
import { dictionary } from '../../i18n.ts'
import { Ask } from '../../staff/Ask.tsx'
import { useReading } from '../../data/reading.ts'
import { DialogButton } from '../../ui/DialogButton.tsx'

const t = dictionary({
  en: {
    title: 'Convene the Council',
    label: 'Agenda (optional)',
    agenda: 'Convene the Council. What should we do next?',
    project: 'Project',
    all: 'The whole company',
    effect: 'The officers debate, and put next orders to you as proposals. Nothing starts until you approve.',
    action: 'Convene',
  },
  ko: {
    title: '임원 회의 소집',
    label: '안건 (선택)',
    agenda: '임원 회의를 소집합니다. 다음에 무엇을 해야 할까요?',
    project: '프로젝트',
    all: '회사 전체',
    effect: '임원들이 토론한 뒤 다음 지시를 제안합니다. 승인하시기 전에는 아무것도 시작하지 않습니다.',
    action: '소집',
  },
})

export function Convene(): VNode {
  return <DialogButton label={t().title}>{(close) => <Agenda onClose={close} />}</DialogButton>
}

function Agenda({ onClose }: { onClose: () => void }): VNode {
  const [project, setProject] = useDraft('council.project', '')
  const { value: projects = [] } = useReading(readProjectNames, [])
  return (
    <Ask
      name="council"
      title={t().title}
      label={t().label}
      action={t().action}
      fallback={t().agenda}
      draft={(content) => ({ content, payload: { route: 'council', ...(project && { project }) } })}
      onClose={onClose}
    >
      {projects.length > 0 && (
        <label>
          <span class="label">{t().project}</span>
          <select class="field" value={project} onChange={(event) => setProject(event.currentTarget.value)}>
            <option value="">{t().all}</option>
            {projects.map((name) => (
              <option key={name} value={name}>
                {name}
              </option>
            ))}
          </select>
        </label>
      )}
      <small class="muted">{t().effect}</small>
    </Ask>
  )
}
