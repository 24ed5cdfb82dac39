-- The public site's role. Run it as a superuser: psql -v role=reader -v password=... -f deploy/site-role.sql
-- A grant on tables would not outlive a rebuild, which drops them.
SELECT format('CREATE ROLE %I', :'role') WHERE NOT EXISTS (SELECT FROM pg_roles WHERE rolname = :'role') \gexec
ALTER ROLE :"role" LOGIN PASSWORD :'password';
GRANT pg_read_all_data TO :"role";
