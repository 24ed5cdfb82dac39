"""What every route of administration has in common."""

from fastapi import APIRouter

from grantha_desk.access import as_viewer
from grantha_web.inputs import PROBLEMS


def admin_router(tag: str) -> APIRouter:
    return APIRouter(prefix="/v1/admin", tags=[tag], dependencies=[as_viewer], responses=PROBLEMS)
