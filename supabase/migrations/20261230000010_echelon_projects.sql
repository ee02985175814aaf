-- A folder of a repository can be a project. Projects in one repository each have an integration branch of their own.
alter table public.projects
  add column folder text not null default '' check (folder = '' or folder !~* '(^|/)(\.{0,2}|\.git)(/|$)'),
  add column integration_branch text not null default 'echelon/integration'
    check (integration_branch ~ '^echelon/integration(-[0-9]+)?$');

drop index public.projects_path;
create unique index projects_path on public.projects (coalesce(host, ''), path, folder);
create unique index projects_integration_branch on public.projects (coalesce(host, ''), path, integration_branch);

-- Where a project's notes are kept. Null keeps them in a repository that Echelon made, or that holds them already.
alter table public.projects add column notes text check (notes in ('repo', 'private'));

-- A digest of the repository's git hooks as they were when the chairman last approved a plan.
-- A leader is shown them again only once they change, so a check that was turned down stays out.
alter table public.projects add column hooks_seen text;

alter table public.projects
  -- The setup and checks that its files suggested when it was added. Nothing runs them from here.
  add column offer jsonb,
  -- Echelon made it for a run, and removes it again if its runs end with nothing in it.
  add column provisional boolean not null default false;

-- What agents are told of a project's latest runs, as Markdown. It is here for the chairman, whose repository may hold none of it.

create table public.project_notes (
  project_id bigint primary key references public.projects (id) on delete cascade,
  text text not null
);

alter table public.project_notes enable row level security;
revoke all on public.project_notes from public, anon, authenticated, service_role;
grant select on public.project_notes to authenticated, service_role;
create policy chairman_reads on public.project_notes for select to authenticated using ((select engine.is_chairman()));
