from typing import Any

from annotator.api.views import Access, endpoint
from annotator.dashboard import serializers
from annotator.projects.access import ProjectView


class Dashboard(ProjectView):
    @endpoint(
        Access.REVIEWER, query=serializers.DashboardQuery, returns=serializers.DashboardSerializer
    )
    def get(self, query: dict[str, int]) -> dict[str, Any]:
        """Progress, pace, expected finish, and the counts and lengths of accepted spans."""
        from annotator.dashboard.figures import dashboard_of  # numpy would enlarge an idle site

        return dashboard_of(self.project, **query)
