{{ include "grantha.service" . }}
