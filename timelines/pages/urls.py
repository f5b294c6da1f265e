from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from timelines.pages.home import home

urlpatterns = [
    path("", home, name="home"),
    path("login", LoginView.as_view(), name="login"),
    path("logout", LogoutView.as_view(), name="logout"),
]
