-- A change is one run's own diff, which the chairman accepts, discards or undoes with a `control` message.

create table public.changes (
  run_id bigint primary key references public.runs (id),
  project_id bigint not null references public.projects (id) on delete cascade,
  updated_at timestamptz not null default clock_timestamp(),
  title text not null,
  state text not null check (state in ('pending', 'accepted', 'discarded', 'undone')),
  revision integer not null,
  -- The run that delivered this revision.
  latest_run_id bigint not null references public.runs (id),
  branch text not null,
  commit text not null,
  needs jsonb not null,
  files jsonb not null,
  obstacle jsonb,
  noted boolean not null,
  base text not null,
  head text not null,
  tip text not null,
  onto text not null,
  start text not null,
  -- Pending changes are stacked in the order of their delivery, which is the order they were checked in.
  position integer not null default 0
);
create index changes_project on public.changes (project_id, state);

alter table public.changes enable row level security;
revoke all on public.changes from public, anon, authenticated, service_role;
grant select on public.changes to authenticated, service_role;
create policy chairman_reads on public.changes for select to authenticated using ((select engine.is_chairman()));
alter publication supabase_realtime add table public.changes;

-- What the chairman has asked to be done with changes, until it is answered.
create table engine.change_requests (
  message_id bigint primary key references public.messages (id),
  project_id bigint not null references public.projects (id) on delete cascade,
  request jsonb not null
);
alter table engine.change_requests enable row level security;

-- Runs that were delivered onto one shared branch. The server reads git to make a change of each.
create table engine.unconverted_runs (
  run_id bigint primary key references public.runs (id)
);
alter table engine.unconverted_runs enable row level security;
insert into engine.unconverted_runs select id from public.runs where commit is not null and project_id is not null;

-- Standing decisions are written with the other notes, when a change is accepted.
alter table public.decisions drop column written;
