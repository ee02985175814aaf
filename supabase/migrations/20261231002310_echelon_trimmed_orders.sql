-- A run's order says that the run's detail has been removed.
update public.messages set payload = payload || '{"trimmed": true}'
where id in (select message_id from public.runs join engine.trimmed on run_id = runs.id);
