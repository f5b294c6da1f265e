"""What operators see and do: metrics, the health page, the inspector, checking timelines."""
